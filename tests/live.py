"""The real service on a loopback port, in a thread of the test process."""

import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from reshelf.api.running import address_of, listen, make_server
from reshelf.app.service import Service
from reshelf.fetch.http import GuardedTransport
from reshelf_scrapers import is_loopback


class LoopbackOnly(GuardedTransport):
    """Other hosts are never contacted: `outside(request)` answers for them, by default with a
    robots.txt that closes everything."""

    def __init__(self):
        super().__init__()
        self.asked = []
        self.outside = lambda request: httpx.Response(200, text="User-agent: *\nDisallow: /\n")

    async def handle_async_request(self, request):
        if is_loopback(request.url.host):
            return await super().handle_async_request(request)
        self.asked.append(str(request.url))
        return self.outside(request)


@dataclass
class Live:
    service: Service
    address: str
    client: httpx.Client  # sends the token
    network: LoopbackOnly

    def recommend(self, url, rules=None, **more):
        response = self.client.post("/v1/recommend", json={"url": url, "rules": rules, **more})
        assert response.status_code == 200, response.text
        return response.json()

    def poll_until(self, shelf, done=lambda shelf: shelf["complete"]):
        while not done(shelf):
            time.sleep(0.02)
            shelf = self.client.get(f"/v1/shelves/{shelf['id']}").raise_for_status().json()
        return shelf


@contextmanager
def live_service(home, port=0):
    network = LoopbackOnly()
    with Service.open(home, network) as service, listen("127.0.0.1", port) as listener:
        address, server = address_of(listener), make_server(service)
        service.home.note_address(address)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        headers = {"Authorization": f"Bearer {service.home.token()}"}
        try:
            with httpx.Client(
                base_url=address, headers=headers, timeout=120, trust_env=False, verify=False
            ) as client:
                client.get("/healthz")
                yield Live(service, address, client, network)
        finally:
            server.should_exit = True
            thread.join()
