import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Exchange(BaseHTTPRequestHandler):
    """One GET on its way to MinIO. A fault is a function that is given this, and answers with one of its methods."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.is_listing = "list-type" in self.path
        with self.server.lock:
            self.attempt = self.server.attempts[self.path] = self.server.attempts.get(self.path, 0) + 1
        self.server.fault(self)

    def forward(self, alter=None, share=1):
        """Passes the request on. The reply's body may be altered, or cut off after a share of what was promised."""
        upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream_port)
        upstream.request("GET", self.path, headers=dict(self.headers))
        reply = upstream.getresponse()
        body = reply.read()
        upstream.close()
        self.answer(reply.status, alter(body) if alter else body, {"ETag": reply.getheader("ETag", "")}, share)

    def refuse(self, status, code):
        self.answer(status, f"<Error><Code>{code}</Code></Error>".encode(), {})

    def answer(self, status, body, headers, share=1):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: int(len(body) * share)])
        self.close_connection = share < 1

    def hang_up(self):
        self.close_connection = True

    def stall(self):
        """Says nothing until the client gives up."""
        self.rfile.read(1)
        self.hang_up()

    def log_message(self, *_):
        pass


class S3Proxy(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, minio):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.upstream_port = minio.port
        self.lock = threading.Lock()
        self.env = {"AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{self.server_port}"}
        self.inject(Exchange.forward)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def inject(self, fault):
        self.fault, self.attempts = fault, {}

    def handle_error(self, *_):
        """Clients hang up in mid-reply here, on purpose."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
