"""How the extension and the dashboard get tokens of their own."""

from typing import Annotated

from fastapi import Header, Request
from pydantic import BaseModel, Field

from reshelf.api.context import ServiceDep, new_router
from reshelf.api.guard import bearer_token
from reshelf.app.schemas import Body
from reshelf.desktop import lifecycle
from reshelf.store.clients import Client, Pairing

public = new_router("pairing", public=True)
router = new_router("pairing")

# The order matters: Edge's User-Agent names Chrome and Safari too.
_BROWSERS = {
    "Edg/": "Edge",
    "OPR/": "Opera",
    "Firefox/": "Firefox",
    "Chrome/": "Chrome",
    "Safari/": "Safari",
}


class PairingRequest(Body):
    name: str = Field(min_length=1, max_length=100)


class PairingOffer(BaseModel):
    id: str
    code: str
    secret: str
    approve_url: str


class PairingSecret(Body):
    secret: str


class SignInCode(Body):
    code: str


class Token(BaseModel):
    token: str | None


@public.post("/pair")
def ask_to_pair(
    body: PairingRequest,
    request: Request,
    service: ServiceDep,
    origin: Annotated[str | None, Header(include_in_schema=False, max_length=200)] = None,
) -> PairingOffer:
    """Ask for a token. The reader approves in the dashboard, or with `reshelf pair`."""
    pairing, secret = service.clients.ask(body.name, origin)
    approve_url = f"http://{request.headers['host']}/#pair"
    return PairingOffer(id=pairing.id, code=pairing.code, secret=secret, approve_url=approve_url)


@public.post("/pair/{id}")
def collect_token(id: str, proof: PairingSecret, service: ServiceDep) -> Token:
    """The token once approved, null until then, and 404 if denied or expired."""
    return Token(token=service.clients.redeem(proof.secret, id))


@public.post("/signin")
def sign_in(proof: SignInCode, request: Request, service: ServiceDep) -> Token:
    """Trade the one-time code in the dashboard's address for a token, which replaces any sent."""
    clients = service.clients
    if token := clients.redeem(proof.code, where=_browser(request)):
        clients.retire(bearer_token(request.headers))
    return Token(token=token)


@router.post("/signin-codes", status_code=201)
def make_sign_in_code(service: ServiceDep) -> SignInCode:
    """A code that signs the dashboard in once, as `/#code=CODE`."""
    return SignInCode(code=service.clients.sign_in_code())


@router.get("/browsers")
def list_browsers(service: ServiceDep) -> list[str]:
    """The browser families whose extension has connected through the native-messaging host."""
    return sorted(lifecycle.users(service.home).keys() & {"chromium", "firefox"})


@router.get("/pairings")
def list_pairings(service: ServiceDep) -> list[Pairing]:
    return service.clients.waiting()


@router.post("/pairings/{id}/approve", status_code=204)
def approve_pairing(id: str, service: ServiceDep) -> None:
    service.clients.approve(id)


@router.delete("/pairings/{id}", status_code=204)
def deny_pairing(id: str, service: ServiceDep) -> None:
    service.clients.deny(id)


@router.get("/clients")
def list_clients(request: Request, service: ServiceDep) -> list[Client]:
    return service.clients.all(bearer_token(request.headers))


@router.delete("/clients/{id}", status_code=204)
def revoke_client(id: str, service: ServiceDep) -> None:
    service.clients.revoke(id)


def _browser(request: Request) -> str:
    agent = request.headers.get("user-agent", "")
    return next((f"in {name}" for mark, name in _BROWSERS.items() if mark in agent), "")
