"""Every change to data is one function here, with its own transaction and permission check.

An ``actor`` of None means a command that runs on the server. It may do anything.
"""
