// Adds the next films to the home page's feed whenever its end comes into view.

const feed = document.querySelector("#feed .cards");
const more = document.getElementById("more");
let page = 0;

const observer = new IntersectionObserver(async (entries) => {
  if (!feed || !more || !entries.some((entry) => entry.isIntersecting)) return;
  observer.unobserve(more);
  const cards = await (await fetch(`/feed/${++page}`)).text();
  feed.append(...new DOMParser().parseFromString(cards, "text/html").body.children);
  if (cards) observer.observe(more);
  else more.remove();
});
if (more) observer.observe(more);
