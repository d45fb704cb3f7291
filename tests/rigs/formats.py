"""What recording a catalog's format and checking it have in common."""

import json
import urllib.request

ENVIRONMENT = {"LIMNO_SECRET": "made-up", "LIMNO_ACCOUNT_ID": "000000000000"}


def answer(server, target, request):
    """The reply as it is sent, from a server that checks no signatures."""
    headers = {"X-Amz-Target": target, "Content-Type": "application/x-amz-json-1.1"}
    with urllib.request.urlopen(urllib.request.Request(server.url, json.dumps(request).encode(), headers)) as reply:
        return json.load(reply)
