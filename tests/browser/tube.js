// A video site that behaves as YouTube is reported to: cards come in batches on scroll, start
// empty and are reused; pages stay in the document; a video ends with a wall and a countdown.
// Video n is by CHANNELS[n % 5]. The page's settings are in `window.tube`.
const CHANNELS = ["Clay Barn", "Wheel Works", "Loud Takes", "Mould Room", "Kiln Talk"];
const BATCH = 30;
const tube = Object.assign(window.tube, { loads: 0, hovered: [], clicked: [], played: [] });
const idOf = (n) => `v${String(n).padStart(10, "0")}`;
const numberIn = (address) => Number(/v=v(\d+)/.exec(address)?.[1]);
const channelOf = (n) => tube.onlyChannel ?? CHANNELS[n % 5];
const find = (selector, root = document) => root.querySelector(selector);

function make(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

function fill(card, n) {
  const lockup = find("yt-lockup-view-model", card) ?? card;
  if (!lockup.firstChild) {
    lockup.innerHTML = `<a><yt-thumbnail-view-model><img alt=""><badge-shape>12:05</badge-shape>
      </yt-thumbnail-view-model></a><div><h3><a>.</a></h3><yt-content-metadata-view-model>
      <div><span role="text">.</span></div><div><span role="text">6.1K views</span>
      <span role="text">2 days ago</span></div></yt-content-metadata-view-model></div>`;
  }
  for (const link of lockup.querySelectorAll("a")) link.href = `/watch?v=${idOf(n)}`;
  find("img", lockup).src = "/thumbnail.svg";
  find("h3 a", lockup).firstChild.data = `Video ${n}`;
  find("[role=text]", lockup).firstChild.data = channelOf(n);
}

function addCards(list, first, count) {
  for (let n = first; n < first + count; n++) {
    const lockup = "<yt-lockup-view-model></yt-lockup-view-model>";
    const isGrid = list.id === "contents" && !list.closest("ytd-search");
    const card = make(isGrid ? `<ytd-rich-item-renderer>${lockup}</ytd-rich-item-renderer>` : lockup);
    card.addEventListener("pointerenter", () => tube.hovered.push(numberIn(find("a", card).href)));
    list.lastElementChild.before(card);
    if (n % 4 === 3 && !tube.fillsAtOnce) setTimeout(() => fill(card, n), 60);
    else fill(card, n);
  }
}

function stock(list, first, count = BATCH) {
  const cards = [...list.querySelectorAll(":scope > :is(ytd-rich-item-renderer, yt-lockup-view-model)")];
  if (cards.length) return cards.forEach((card, place) => fill(card, first + place));
  const loader = list.appendChild(make("<ytd-continuation-item-renderer>Loading</ytd-continuation-item-renderer>"));
  let next = first;
  const add = (tube.add = () => addCards(list, (next += count) - count, count));
  add();
  const observer = new IntersectionObserver(([{ isIntersecting }]) => {
    if (!isIntersecting) return;
    tube.loads++;
    observer.unobserve(loader);
    setTimeout(() => observer.observe(loader, add()), 40);
  });
  observer.observe(loader);
}

function fillPlayer(n) {
  const next = find(".ytp-autonav-endscreen-link-container");
  next.href = `/watch?v=${idOf(n + 1)}`;
  next.firstElementChild.textContent = `Video ${n + 1}`;
  next.lastElementChild.textContent = channelOf(n + 1);
  find("#movie_player").className = "";
  find(".ytp-endscreen-content").replaceChildren();
  const isQueued = location.search.includes("list=");
  const queue = [0, 1, 2, 3].map((step) =>
    make(`<ytd-playlist-panel-video-renderer ${step ? "" : "selected"}>
      <a href="/watch?v=${idOf(n + step)}&list=PL1"><span id="video-title">Video ${n + step}</span>
      <span id="byline">${channelOf(n + step)}</span></a></ytd-playlist-panel-video-renderer>`),
  );
  find("#queue").replaceChildren(...(isQueued ? queue : []));
}

function render() {
  const page = { "/": "[page-subtype=home]", "/results": "ytd-search", "/watch": "ytd-watch-flexy" }[location.pathname];
  for (const each of find("main").children) each.hidden = !each.matches(page);
  if (page !== "ytd-watch-flexy") return stock(find(`${page} #contents`), page === "ytd-search" ? 500 : 0);
  const n = numberIn(location.search);
  tube.played.push(n);
  find(page).setAttribute("video-id", idOf(n));
  find("h1").textContent = `Video ${n}`;
  fillPlayer(n);
  stock(find("#items"), n + 1, 20);
}

let countdown;
function go(address) {
  clearTimeout(countdown);
  history.pushState(null, "", address);
  setTimeout(render, 30);
}

find("video").addEventListener("ended", () => {
  const n = numberIn(location.search);
  if (location.search.includes("list=")) return go(`/watch?v=${idOf(n + 1)}&list=PL1`);
  const stills = [1, 2, 3, 4, 5, 6].map((step) =>
    make(`<a class="ytp-videowall-still" href="/watch?v=${idOf(n + step)}">
      <span class="ytp-videowall-still-info-title">Video ${n + step}</span>
      <span class="ytp-videowall-still-info-author">${channelOf(n + step)} • 3K views</span></a>`),
  );
  find(".ytp-endscreen-content").replaceChildren(...stills);
  setTimeout(() => (find("#movie_player").className = "ended counting"), 150);
  countdown = setTimeout(() => go(`/watch?v=${idOf(n + 1)}`), 3000);
});
find(".ytp-autonav-endscreen-upnext-cancel-button").addEventListener("click", () => {
  clearTimeout(countdown);
  find("#movie_player").className = "ended";
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link) return;
  event.preventDefault();
  tube.clicked.push(numberIn(link.href));
  go(link.href);
});
addEventListener("popstate", () => setTimeout(render, 30));
Object.assign(tube, { go, fill });
render();
