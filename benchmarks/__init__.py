import tests.loopback  # noqa: F401
