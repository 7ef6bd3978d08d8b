"""Debian's real Caddy or nginx, with HTTPS on loopback, set up as deploy/ and the manual say.

scripts/install-packages unpacks both without installing them, so neither becomes a service.
"""

import http.client
import re
import select
import shutil
import socket
import socketserver
import ssl
import subprocess
import threading

import harness

MANUAL = harness.ROOT / "docs/operating.md"
SUB_PATH = "/snakes/"  # that of the manual's recipes

# Caddy's own authority signs for localhost. It must not be added to this machine's trust.
CADDY_OPTIONS = """{
    admin off
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
}
"""

NGINX_FRAME = """daemon off; master_process off; pid pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate root.crt; ssl_certificate_key root.key;
        {recipe}
    }}
}}
"""


def find_program(name):
    folders = [harness.ROOT / "build/unpacked" / name / "usr" / bin for bin in ("bin", "sbin")]
    found = shutil.which(name, path=":".join(map(str, folders))) or shutil.which(name)
    assert found, f"{name} is missing: run scripts/install-packages test"
    return found


def recipe(language, upstream):
    text = re.search(rf"```{language}\n(.*?)```", MANUAL.read_text(), re.S)[1]
    return text.replace("127.0.0.1:7287", upstream)


class Proxy:
    """Serves the web port `upstream_port` at `url`, until the harness.TestCase `test` ends.

    `name` is "caddy" or "nginx", and `path` is "/" or SUB_PATH. The server sees it as 127.0.0.1.
    `authority` is the certificate to trust.
    """

    def __init__(self, test, upstream_port, name="caddy", path="/"):
        self.test, self.path, self.port = test, path, test.free_port()
        self.host = f"localhost:{self.port}"
        self.url = f"https://{self.host}{path}"
        self.folder = test.folder()
        upstream = f"127.0.0.1:{upstream_port}"
        arguments = {"caddy": self._set_up_caddy, "nginx": self._set_up_nginx}[name](upstream)
        places = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [find_program(name), *arguments], cwd=self.folder, stdout=log, stderr=log,
                env={**places, "SITE": self.host, "SERVER": upstream})
        test.addCleanup(test.end_process, self.process)
        harness.wait_for(self._answers, name)

    def _set_up_caddy(self, upstream):
        site = ((harness.ROOT / "deploy/caddy/Caddyfile").read_text() if self.path == "/" else
                recipe("caddyfile", upstream).replace("snakes.example.org", self.host))
        (self.folder / "Caddyfile").write_text(CADDY_OPTIONS + site)
        self.authority = self.folder / "caddy/pki/authorities/local/root.crt"
        return ["run", "--config", "Caddyfile"]

    def _set_up_nginx(self, upstream):
        (self.folder / "nginx.conf").write_text(NGINX_FRAME.format(
            port=self.port, recipe=recipe("nginx", upstream).replace(SUB_PATH, self.path)))
        subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc "
                       "-subj /CN=localhost -addext subjectAltName=DNS:localhost "
                       "-keyout root.key -out root.crt".split(),
                       cwd=self.folder, check=True, capture_output=True)
        self.authority = self.folder / "root.crt"
        return ["-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            self.connect().close()
        except OSError:
            return False
        return True

    def connect(self, source="127.0.0.1"):
        """A TLS connection whose certificate has been checked."""
        context = ssl.create_default_context(cafile=self.authority)
        plain = socket.create_connection(("127.0.0.1", self.port), harness.PATIENCE, (source, 0))
        return context.wrap_socket(plain, server_hostname="localhost")

    def get(self, path):
        """Returns the reply, with its bytes as `body`. The path starts at the site's root."""
        connection = http.client.HTTPConnection(self.host)
        connection.sock = self.connect()
        connection.request("GET", path)
        reply = connection.getresponse()
        reply.body = reply.read()
        connection.close()
        return reply

    def tunnel(self, source, *headers, query=""):
        """An address for `ratsnake-swarm --link websocket`, which speaks no TLS. Its connections
        reach the proxy from `source`, an address of loopback, with the headers added."""
        proxy = self

        class Visit(socketserver.BaseRequestHandler):
            def handle(self):
                head = b""
                while not head.endswith(b"\r\n\r\n") and (more := self.request.recv(4096)):
                    head += more
                _, _, rest = head.decode().split("\r\n", 2)
                lines = [f"GET {proxy.path}ws{query} HTTP/1.1", f"Host: {proxy.host}", *headers,
                         rest]
                with proxy.connect(source) as secure:
                    secure.sendall("\r\n".join(lines).encode())
                    carry(self.request, secure)

        entrance = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Visit)
        entrance.daemon_threads = True
        threading.Thread(target=entrance.serve_forever, args=(0.02,), daemon=True).start()
        self.test.addCleanup(entrance.server_close)
        self.test.addCleanup(entrance.shutdown)
        return f"127.0.0.1:{entrance.server_address[1]}"


def carry(one, other):
    """Passes bytes both ways until either end closes."""
    try:
        while True:
            for end in select.select([one, other], [], [])[0]:
                if not (data := end.recv(65536)):
                    return
                (other if end is one else one).sendall(data)
    except OSError:
        pass
