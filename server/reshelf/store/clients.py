"""Who may call the service: paired clients, and the one-time secrets that make them."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from reshelf.errors import NotFound, TooOften
from reshelf.store.database import Database

GRANT_SECONDS = 600
MAX_WAITING = 10
_CODE_LETTERS = "ACDEFHJKMNPRTWXY34679"  # none that look alike


@dataclass(frozen=True, slots=True)
class Pairing:
    """A request that waits for approval. The reader compares `code` with the extension's."""

    id: str
    code: str
    name: str
    origin: str | None


@dataclass(frozen=True, slots=True)
class Client:
    id: str
    name: str
    created_at: datetime
    current: bool  # whether it is the one that asks


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Clients:
    def __init__(self, db: Database) -> None:
        self._db = db

    def knows(self, token: str) -> bool:
        with self._db.read() as connection:
            query = "SELECT 1 FROM clients WHERE digest = ?"
            return connection.execute(query, [_digest(token)]).fetchone() is not None

    def all(self, token: str = "") -> list[Client]:
        with self._db.read() as connection:
            query = "SELECT id, name, created_at, digest = ? FROM clients ORDER BY 3"
            return [
                Client(id, name, datetime.fromtimestamp(at, UTC), bool(current))
                for id, name, at, current in connection.execute(query, [_digest(token)])
            ]

    def revoke(self, id: str) -> None:
        self._change("DELETE FROM clients WHERE id = ?", id, "no such client")

    def retire(self, token: str) -> None:
        with self._db.write() as connection:
            connection.execute("DELETE FROM clients WHERE digest = ?", [_digest(token)])

    def sign_in_code(self) -> str:
        """A one-time code for the dashboard. Whoever can make one owns the store already."""
        return self._grant("Dashboard", None, approved=True)[1]

    def ask(self, name: str, origin: str | None) -> tuple[Pairing, str]:
        """A pairing request, and the secret with which its maker collects the token."""
        with self._db.write():
            if len(self.waiting()) >= MAX_WAITING:
                raise TooOften(f"{MAX_WAITING} pairing requests are waiting already")
            return self._grant(name, origin, approved=False)

    def waiting(self, code: str | None = None) -> list[Pairing]:
        """The requests that wait for approval, or the one with this code as a person types it."""
        typed = code and code.upper().replace("-", "")
        with self._db.read() as connection:
            rows = connection.execute(
                "SELECT id, code, name, origin FROM grants "
                "WHERE NOT approved AND expires_at > ? ORDER BY expires_at",
                [time.time()],
            )
            return [Pairing(*row) for row in rows if typed in (None, row[1].replace("-", ""))]

    def approve(self, id: str) -> None:
        self._change("UPDATE grants SET approved = 1 WHERE id = ?", id, "no such pairing request")

    def deny(self, id: str) -> None:
        self._change("DELETE FROM grants WHERE id = ?", id, "no such pairing request")

    def redeem(self, secret: str, id: str | None = None, where: str = "") -> str | None:
        """Trade a secret for a token, once. None while it still waits for approval.

        `where` is added to the client's name, to tell it from others of that name.
        """
        with self._db.write() as connection:
            row = connection.execute(
                "SELECT id, name, approved FROM grants "
                "WHERE digest = ? AND expires_at > ? AND id = coalesce(?, id)",
                (_digest(secret), time.time(), id),
            ).fetchone()
            if row is None:
                raise NotFound("this code was denied, was used already or has expired")
            if not row[2]:
                return None
            token = secrets.token_urlsafe(32)
            connection.execute("DELETE FROM grants WHERE id = ?", row[:1])
            connection.execute(
                "INSERT INTO clients VALUES (?, ?, ?, ?)",
                (row[0], _digest(token), f"{row[1]} {where}".strip(), time.time()),
            )
            return token

    def _grant(self, name: str, origin: str | None, approved: bool) -> tuple[Pairing, str]:
        code = "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in "abc") for _ in "ab")
        pairing = Pairing(secrets.token_hex(8), code, name, origin)
        secret, now = secrets.token_urlsafe(24), time.time()
        with self._db.write() as connection:
            connection.execute("DELETE FROM grants WHERE expires_at <= ?", [now])
            connection.execute(
                "INSERT INTO grants VALUES (?, ?, ?, ?, ?, ?, ?)",
                (pairing.id, _digest(secret), code, name, origin, approved, now + GRANT_SECONDS),
            )
        return pairing, secret

    def _change(self, statement: str, id: str, missing: str) -> None:
        with self._db.write() as connection:
            if not connection.execute(statement, [id]).rowcount:
                raise NotFound(missing)
