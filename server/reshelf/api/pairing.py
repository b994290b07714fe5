"""How the extension and the dashboard get tokens of their own."""

from typing import Annotated

from fastapi import Header, Request
from pydantic import BaseModel, Field

from reshelf.api.context import ServiceDep, new_router
from reshelf.app.schemas import Body
from reshelf.store.clients import Client, Pairing

public = new_router("pairing")
router = new_router("pairing")

# By their marks in a User-Agent. Each also has the marks of some that come after it.
_BROWSERS = {"Edg/": "Edge", "OPR/": "Opera", "Firefox/": "Firefox", "Chrome/": "Chrome"}
_BROWSERS |= {"Safari/": "Safari"}


class PairingRequest(Body):
    name: str = Field(min_length=1, max_length=100)


class PairingOffer(BaseModel):
    id: str
    code: str
    secret: str
    approve_url: str


class PairingSecret(Body):
    secret: str


class SignIn(Body):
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
def sign_in(proof: SignIn, request: Request, service: ServiceDep) -> Token:
    """Trade the one-time code in the dashboard's address for a token, which replaces any sent."""
    clients = service.clients
    if token := clients.redeem(proof.code, where=_browser(request)):
        clients.retire(_token(request))
    return Token(token=token)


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
    return service.clients.all(_token(request))


@router.delete("/clients/{id}", status_code=204)
def revoke_client(id: str, service: ServiceDep) -> None:
    service.clients.revoke(id)


def _token(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


def _browser(request: Request) -> str:
    agent = request.headers.get("user-agent", "")
    return next((f"in {name}" for mark, name in _BROWSERS.items() if mark in agent), "")
