"""Passes UDP datagrams from one port of this host to another, and loses or damages a few.

Usage: lossy_relay.py FROM_PORT TO_PORT
"""

import random
import socket
import sys

RTP_HEADERS = 20

random.seed(1)
with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as relay:
    relay.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
    relay.bind(("", int(sys.argv[1])))
    while datagram := bytearray(relay.recv(65536)):
        fate = random.random()
        if fate < 0.005:
            datagram[random.randrange(RTP_HEADERS, len(datagram))] ^= 1
        if fate < 0.995:
            relay.sendto(datagram, ("127.0.0.1", int(sys.argv[2])))
