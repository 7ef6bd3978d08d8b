"""Speaks to a server's web port, in plain HTTP or in bare WebSocket frames."""

import http.client
import os
import socket
import struct
import subprocess

import harness

TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10

# The example of RFC 6455.
KEY, ACCEPT = "dGhlIHNhbXBsZSBub25jZQ==", "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="


def tcp_ports(server):
    rows = subprocess.check_output(["ss", "-Hltnp"], text=True).splitlines()
    return {int(row.split()[3].rsplit(":", 1)[1]) for row in rows
            if f"pid={server.process.pid}," in row}


def web_port(server):
    """The real one, whatever public address the log gives."""
    (port,) = tcp_ports(server) - {server.admin_port}
    return port


def get(port, path, headers=None, method="GET", host="127.0.0.1"):
    """Returns the reply, with its bytes as `body`."""
    connection = http.client.HTTPConnection(host, port, timeout=harness.PATIENCE)
    connection.request(method, path, headers=headers or {})
    reply = connection.getresponse()
    reply.body = reply.read()
    connection.close()
    return reply


def frame(opcode, payload, masked=True, last=True):
    """The mask is all zero, which changes nothing."""
    flag = 0x80 if masked else 0
    size = (bytes([flag | len(payload)]) if len(payload) < 126
            else struct.pack(">BH", flag | 126, len(payload)))
    return bytes([0x80 * last | opcode]) + size + bytes(4 if masked else 0) + payload


def hello():
    """A ClientHello of version 1 on the control channel."""
    return b"\0\x08\x01\x10\x01\x22\x20" + os.urandom(32) + b"\x2a\x20" + os.urandom(32)


def has_ended(connection):
    """Reads until the other end closes."""
    try:
        while connection.recv(65536):
            pass
    except ConnectionResetError:
        pass
    return True


class WebSocket:
    def __init__(self, port, *headers, host="127.0.0.1", early=b"", path="/ws"):
        self.socket = socket.create_connection((host, port), timeout=harness.PATIENCE)
        lines = [f"GET {path} HTTP/1.1", "Host: snakes", "Upgrade: WebSocket",
                 "Connection: Upgrade", "Sec-WebSocket-Version: 13", f"Sec-WebSocket-Key: {KEY}",
                 *headers, "", ""]
        self.socket.sendall("\r\n".join(lines).encode() + early)
        self.reader = self.socket.makefile("rb")
        self.head = ""
        while (line := self.reader.readline()) != b"\r\n":
            assert line, f"the connection ended within the reply's head: {self.head!r}"
            self.head += line.decode()

    def send(self, opcode, payload):
        self.socket.sendall(frame(opcode, payload))

    def receive(self):
        """The next frame that is no ping, as its opcode and payload."""
        while True:
            first, size = self.reader.read(2)
            if size == 126:
                (size,) = struct.unpack(">H", self.reader.read(2))
            payload = self.reader.read(size)
            if first & 15 != PING:
                return first & 15, payload

    def close(self):
        self.reader.close()
        self.socket.close()
