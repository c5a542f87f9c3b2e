"""Runs a bot that is one file of handlers: in the page, under `botyard run`, and in a downloaded program.

It uses the standard library alone, from Python 3.9 on. The site's build joins these modules into one text.
"""
