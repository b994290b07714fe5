"""What the extension and the dashboard need in order to work with no terminal."""

from pydantic import BaseModel

from reshelf.api.context import ServiceDep, new_router
from reshelf.desktop import lifecycle

router = new_router("pairing")


class SignInCode(BaseModel):
    code: str


@router.get("/browsers")
def list_browsers(service: ServiceDep) -> list[str]:
    """The browser families whose extension has connected through the native-messaging host."""
    return sorted(lifecycle.users(service.home).keys() & {"chromium", "firefox"})


@router.post("/signin-codes", status_code=201)
def make_sign_in_code(service: ServiceDep) -> SignInCode:
    """A code that signs the dashboard in once, as `/#code=CODE`."""
    return SignInCode(code=service.clients.sign_in_code())
