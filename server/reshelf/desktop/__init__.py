"""Reshelf on the reader's machine: browsers, the native-messaging host and the one service.

A browser starts the host each time it opens, so `host` and its imports use no heavy package.
"""
