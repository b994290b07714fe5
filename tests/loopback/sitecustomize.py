"""Refuses every network call but to loopback. Python imports this at start-up if it is on the path.

Benchmarks time processes that load it, so it imports nothing until a host is named.
"""

import sys


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    name = host.decode() if isinstance(host, bytes) else host
    if name and not _is_loopback(name):
        raise ConnectionRefusedError(f"tests may not reach {name}")


def _is_loopback(name):
    from ipaddress import ip_address

    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name.lower().rpartition(".")[2] == "localhost"


sys.addaudithook(refuse_other_hosts)
