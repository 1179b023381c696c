"""Removing what a project no longer keeps.

Nothing goes when it is first found out of use. It is marked, and removed by a later cleanup if it
is still out of use and all the work that began before the mark has ended.
"""
