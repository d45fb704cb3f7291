"""Short ways to say what tests of the API say often."""

import http.client
import json
from contextlib import closing, contextmanager

import pytest
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.exceptions import ClientError

from rigs.process import KEY, SECRET

ACCOUNT = "123456789012"


@contextmanager
def refused(code, saying=""):
    """The call inside must fail with this code, which may lack its ending `Exception`, and with a 4xx status."""
    with pytest.raises(ClientError) as caught:
        yield
    response = caught.value.response
    assert response["Error"]["Code"].removesuffix("Exception") == code.removesuffix("Exception"), response["Error"]
    assert saying in response["Error"]["Message"]
    assert response["ResponseMetadata"]["HTTPStatusCode"] // 100 == 4


def pages(call, list_name, **request):
    while True:
        reply = call(**request)
        yield reply[list_name]
        if "NextToken" not in reply:
            return
        request["NextToken"] = reply["NextToken"]


def listed(call, list_name, **request):
    return [item for page in pages(call, list_name, **request) for item in page]


def columns(text):
    """`id:int name` as Glue's columns; the type is string unless given."""
    pairs = (word.partition(":") for word in text.split())
    return [{"Name": name, "Type": kind or "string"} for name, _, kind in pairs]


def arn(resource):
    return f"arn:aws:glue:us-east-1:{ACCOUNT}:{resource}"


def signed_headers(url, operation, body, service="AWSGlue"):
    headers = {"Content-Type": "application/x-amz-json-1.1", "X-Amz-Target": f"{service}.{operation}"}
    request = AWSRequest("POST", url + "/", headers, body)
    SigV4Auth(Credentials(KEY, SECRET), "glue", "us-east-1").add_auth(request)
    return dict(request.headers)


def send(url, body=None, headers=None, method="POST", path="/"):
    """The status and the body of the reply."""
    with closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)) as connection:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read()


def raw_call(url, operation, request, service="AWSGlue"):
    """A signed call that no SDK has checked: the status, and the reply's JSON."""
    body = request if isinstance(request, bytes) else json.dumps(request).encode()
    status, reply = send(url, body, signed_headers(url, operation, body, service))
    return status, json.loads(reply or "{}")
