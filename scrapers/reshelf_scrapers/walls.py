"""Detects walls: the captchas, sign-in forms and error pages served in place of a page."""

import re

from reshelf_scrapers.document import Document
from reshelf_scrapers.errors import Gone, Wall, WallKind
from reshelf_scrapers.urls import split_url
from reshelf_scrapers.values import text_of

# Amazon's and Cloudflare's firewalls send these with a challenge.
WALL_HEADERS = ("x-amzn-waf-action", "cf-mitigated")
# A page with more text than this is a real page, even if it has a captcha or sign-in form.
_MAX_WALL_TEXT = 1_500
_MAX_CONSENT_TEXT = 6_000

_SERVED: dict[WallKind, str] = {
    "challenge": "a bot challenge",
    "captcha": "a captcha",
    "consent": "a consent form",
    "sign_in": "a sign-in page",
    "age_gate": "an age check",
    "forbidden": "a refusal",
    "rate_limit": "a request to slow down",
    "unavailable": "an error page",
}
_STATUSES: dict[int, WallKind] = {
    202: "challenge", 401: "sign_in", 403: "forbidden", 406: "rate_limit", 418: "forbidden",
    429: "rate_limit", 451: "forbidden",
}  # fmt: skip
_ADDRESSES: dict[WallKind, str] = {
    "consent": r"consent\.|[^/]+/consent\b",
    "captcha": r"sec\.douban\.com/|[^/]+/(?:sorry/|errors/validateCaptcha)",
    "age_gate": r"[^/]+/agecheck/",
    "sign_in": r"accounts\.|[^/]+/(?:ap/signin|i/flow/login|login|signin)(?:[/?]|$)",
}
_MARKUP: dict[WallKind, str] = {
    "consent": 'form[action*="//consent."]',
    "captcha": 'form[action*="validateCaptcha"], .cvf-widget-form-captcha, #captcha-container,'
    " #captcha-form, #px-captcha,"
    ' iframe[src*="captcha-delivery.com"], script[src*="captcha-delivery.com"]',
    "challenge": '#challenge-container, #challenge-form, #challenge-error-text, [src^="/_fs-ch-"],'
    ' [href^="/_fs-ch-"], script[src*="awswaf.com"][src*="challenge"], #anubis_challenge,'
    " form#sec #sol",
    "sign_in": 'form[action*="/ap/signin"], form[action^="/ax/claim"], form[action^="/ap/cvf/"]',
    "age_gate": "#app_agegate, .agegate_birthday_selector",
    "unavailable": 'a[href*="cs_503"], img[src*="/error/500"]',
}
# Comment forms use these too, so they mean a wall only if the page has no form fields.
_CAPTCHA_WIDGET = ".g-recaptcha, .h-captcha, .cf-turnstile"
_FORM_FIELD = "textarea:not([name*=response]), input[type=email], input[type=password]"
_TITLES: dict[WallKind, str] = {
    "challenge": r"client challenge|just a moment\.\.\.|attention required! \| cloudflare",
    "captcha": r"human verification|robot check",
    "sign_in": r"豆瓣 - 登录跳转页",
    "forbidden": r"403 forbidden|access denied",
    "rate_limit": r"(?:429 )?too many requests",
    "unavailable": r"50\d (?:service|bad gateway|gateway|internal server)[\w -]*",
}
_NOT_FOUND_TITLE = re.compile(
    r"(?:^|[|:–—-] )(?:(?:error )?404[ :–-]*(?:page )?not found|page not found|error 404)"
    r"[.!]?(?:$| [|:–—-])",
    re.IGNORECASE,
)
_NOT_FOUND_REPLY = re.compile(r"not (?:be )?found|notfound|unknown(?!.?error)", re.IGNORECASE)


def wall_at(url: str) -> Wall | None:
    """Return the Wall for a redirect target such as a sign-in page, or None."""
    where = "".join(split_url(url) or ())
    return next((_wall(kind) for kind, at in _ADDRESSES.items() if re.match(at, where)), None)


def check_response(document: Document) -> None:
    """Raise Wall or Gone if the status or headers say that this is not the page."""
    action = next(filter(None, map(document.headers.get, WALL_HEADERS)), None)
    if action:
        raise _wall("captcha" if action == "captcha" else "challenge")
    if document.status in (404, 410):
        raise Gone(f"The site has no such page (HTTP {document.status}).")
    if document.status not in (200, 203):
        check_body(document)
        raise _wall(_STATUSES.get(document.status, "unavailable"), f" (HTTP {document.status})")


def check_body(document: Document, *, has_attributes: bool = False) -> None:
    """Raise Wall or Gone if a page with no shelf is a known wall or "not found" page.

    The title is ignored if the page has item attributes: a film could be called "Access Denied".
    """
    if document.json is not None:
        _check_reply(document.json)
        return
    if not document.text or document.text.isspace():
        raise _wall(_STATUSES.get(document.status, "unavailable"), ", with nothing in it")
    tree = document.tree
    title = text_of(tree.css_first("title")) or ""
    if not has_attributes and _NOT_FOUND_TITLE.search(title):
        raise Gone("The site has no such page.")
    length = len(text_of(tree.body) or "")
    for kind, selector in _MARKUP.items():
        most = _MAX_CONSENT_TEXT if kind in ("consent", "age_gate", "sign_in") else _MAX_WALL_TEXT
        if length < most and tree.css_first(selector):
            raise _wall(kind)
    if length < _MAX_WALL_TEXT and not has_attributes:
        for kind, pattern in _TITLES.items():
            if re.fullmatch(pattern, title, re.IGNORECASE):
                raise _wall(kind)
        if tree.css_first(_CAPTCHA_WIDGET) and not tree.css_first(_FORM_FIELD):
            raise _wall("captcha")


def _check_reply(reply: object) -> None:
    if not isinstance(reply, dict) or not (reply.get("error") or reply.get("error_id")):
        return
    reason = " ".join(str(reply.get(key, "")) for key in ("error", "message", "error_name"))
    if _NOT_FOUND_REPLY.search(reason):
        raise Gone("The site's API has no such item.")
    raise _wall("rate_limit" if re.search("(?i)rate ?limit|throttle", reason) else "unavailable")


def _wall(kind: WallKind, detail: str = "") -> Wall:
    return Wall(kind, f"The site served {_SERVED[kind]} instead of the page{detail}.")
