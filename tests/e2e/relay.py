"""A UDP relay on loopback that delays and drops, and can fall silent or change its ports."""

import heapq
import itertools
import random
import select
import threading
import time

import harness

LIFETIME = 280  # seconds, after which it stops by itself


class Relay:
    """Clients connect to `address`. As a router does, it gives each a port toward the server."""

    def __init__(self, server_port, rtt, jitter, loss):
        self.cut = False
        self.dropped = 0
        self._server = ("127.0.0.1", server_port)
        self._delay, self._jitter, self._loss = rtt / 2, jitter, loss
        self._random = random.Random(1)
        self._front = harness.udp_socket()
        self.address = "127.0.0.1:%d" % self._front.getsockname()[1]
        self._outlets = {}  # by client address
        self._queue = []
        self._order = itertools.count()
        self._rebinding = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def change_ports(self):
        self._rebinding.set()

    def close(self):
        self._stopping.set()
        self._thread.join()

    def _run(self):
        deadline = time.monotonic() + LIFETIME
        while not self._stopping.is_set() and time.monotonic() < deadline:
            if self._rebinding.is_set():
                self._rebinding.clear()
                self._rebind()
            for source in select.select([self._front, *self._outlets.values()], [], [], 0.002)[0]:
                self._receive(source)
            self._send_due()
        for opened in [self._front, *self._outlets.values()]:
            opened.close()

    def _rebind(self):
        # The new ports are taken before the old are freed, so that they differ.
        old, self._outlets = self._outlets, {client: harness.udp_socket()
                                             for client in self._outlets}
        for outlet in old.values():
            outlet.close()

    def _receive(self, source):
        data, sender = source.recvfrom(65536)
        if source is self._front:
            if sender not in self._outlets:
                self._outlets[sender] = harness.udp_socket()
            self._hold(data, self._outlets[sender], self._server)
        elif sender == self._server:
            client = next(key for key, outlet in self._outlets.items() if outlet is source)
            self._hold(data, self._front, client)

    def _hold(self, data, outlet, destination):
        if self.cut or self._random.random() < self._loss:
            self.dropped += 1
            return
        due = time.monotonic() + self._delay + self._random.uniform(-self._jitter, self._jitter)
        heapq.heappush(self._queue, (due, next(self._order), data, outlet, destination))

    def _send_due(self):
        while self._queue and self._queue[0][0] <= time.monotonic():
            _, _, data, outlet, destination = heapq.heappop(self._queue)
            if outlet.fileno() >= 0:
                outlet.sendto(data, destination)
