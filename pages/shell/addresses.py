"""Where other devices can reach this server. Nothing is looked up, and nobody is contacted."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from .server import EVERY_ADDRESS

VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun")  # interfaces' names


def reachable_urls(page_url: str, listening_on: str) -> list[str] | None:
    """The page's address for others, likeliest first. None if only this computer is served."""
    page = urlsplit(page_url)
    if not _is_this_computer(page.hostname or "localhost"):
        return [page_url]
    if not listening_on or listening_on in EVERY_ADDRESS:
        hosts = _interface_addresses()
    elif _is_this_computer(listening_on):
        return None
    else:
        hosts = [f"[{listening_on}]" if ":" in listening_on else listening_on]
    port = f":{page.port}" if page.port else ""
    return [page._replace(netloc=host + port).geturl() for host in hosts]


def _is_this_computer(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _interface_addresses() -> list[str]:
    """IPv4 only, and real interfaces before those of containers and tunnels."""
    states, interfaces = psutil.net_if_stats(), psutil.net_if_addrs()
    return [
        each.address
        for name in sorted(interfaces, key=lambda name: name.lower().startswith(VIRTUAL))
        if name in states and states[name].isup
        for each in interfaces[name]
        if each.family == socket.AF_INET and not _is_this_computer(each.address)
        if not ip_address(each.address).is_link_local
    ]
