"""A mail server and a webhook on loopback, which keep what they get."""

import asyncio
import email
import email.policy
import ipaddress
import json
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.smtp import SMTP, AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PASSWORD, TOKEN = "correct horse", "s3cr3t-t0ken"


def certified(path):
    """A server's TLS context for 127.0.0.1. Clients trust it if SSL_CERT_FILE is `path`."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Tests")])
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    day, pem = timedelta(days=1), serialization.Encoding.PEM
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(hosts, critical=False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


class Mailbox:
    """Refuses recipients named nobody, and answers messages with `replies` while it has any."""

    def __init__(self):
        self.mails, self.logins, self.replies = [], [], []
        self.destination = {"type": "mail", "host": "127.0.0.1", "sender": "studio@example.com"}

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(given := (login.login.decode(), login.password.decode()))
        return AuthResult(success=given == ("studio", PASSWORD), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.replies:
            return self.replies.pop(0)
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.mails.append((envelope.rcpt_tos, mail))
        return "250 OK"


@contextmanager
def mail_server(security="none", tls=None):
    """With TLS of either kind, it wants a password."""
    box, loop = Mailbox(), asyncio.new_event_loop()

    def session():
        return SMTP(
            box,
            hostname="tests",
            loop=loop,
            tls_context=tls if security == "starttls" else None,
            authenticator=box.authenticate,
            auth_required=security == "starttls",
            auth_require_tls=security != "tls",
        )

    listening = loop.create_server(session, "127.0.0.1", 0, ssl=tls if security == "tls" else None)
    server = loop.run_until_complete(listening)
    box.destination |= {"port": server.sockets[0].getsockname()[1], "security": security}
    if tls:
        box.destination |= {"user": "studio", "password": PASSWORD}
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield box
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        for task in (left := asyncio.all_tasks(loop)):
            task.cancel()
        loop.run_until_complete(asyncio.wait(left) if left else asyncio.sleep(0))
        loop.close()


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        hook = self.server
        hook.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        hook.requests.append((self.path, self.headers))
        answer = hook.answers.pop(0) if hook.answers else (200, "ok")
        with suppress(OSError):
            if answer == "trickle":
                self.wfile.write(b"HTTP/1.")
                while not hook.released.wait(0.01):
                    self.wfile.write(b"1")
                return
            if answer == "hang":
                hook.released.wait()
                answer = (200, "ok")
            status, text = answer
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            while text == "endless":
                self.wfile.write(b"x" * 10_000)
            self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def webhook(tls=None):
    """It gives its `answers` while it has any: a status with a text, "hang" or "trickle"."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hook) as hook:
        hook.bodies, hook.requests, hook.answers, hook.released = [], [], [], threading.Event()
        if tls:
            hook.socket = tls.wrap_socket(hook.socket, server_side=True)
        hook.url = f"http{'s' if tls else ''}://127.0.0.1:{hook.server_port}/hooks/{TOKEN}"
        hook.destination = {"type": "webhook", "url": hook.url}
        threading.Thread(target=hook.serve_forever, args=[0.01]).start()
        try:
            yield hook
        finally:
            hook.released.set()
            hook.shutdown()
