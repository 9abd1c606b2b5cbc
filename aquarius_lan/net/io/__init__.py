"""The thin asyncio layer between the peer's logic and ZeroMQ, mDNS and the disk."""
