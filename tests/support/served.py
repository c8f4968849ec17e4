"""One of Bellmark's web apps on a free port of loopback."""

import threading
from contextlib import contextmanager

from bellmark.app.local_server import address_of, listen, make_server


@contextmanager
def served(app):
    """Yields the address."""
    server = make_server(app)
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield address_of(listener)
        finally:
            server.should_exit = True
            thread.join()
