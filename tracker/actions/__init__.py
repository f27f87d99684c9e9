"""Every change to data: one function, one transaction, its permission check included.

An ``actor`` of None is whoever runs a command on the server, who may do anything.
"""
