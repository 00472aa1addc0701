#!/usr/bin/env python3
"""Sends a conversation to a model, and runs the tools that it calls until it answers."""

import argparse
import json
import os
import re
import sys
import unicodedata
import urllib.error
import urllib.parse
import urllib.request
from decimal import Decimal
