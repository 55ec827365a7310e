import sys

LOOPBACK = {"127.0.0.1", "::1", "localhost", None}


def allow_only_loopback():
    """Make it impossible for this process to reach Discord, a paper source or anything else."""

    def refuse_others(event, args):
        if event == "socket.getaddrinfo":
            host = args[0]
        elif event == "socket.connect" and isinstance(args[1], tuple):
            host = args[1][0]
        else:
            return
        if (host.decode() if isinstance(host, bytes) else host) not in LOOPBACK:
            raise RuntimeError(f"not a loopback address: {host}")

    sys.addaudithook(refuse_others)
