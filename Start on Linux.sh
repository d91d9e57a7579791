#!/bin/sh
# Installs Table Companion if need be, serves it and opens its page. The Mac's launcher runs this too.
cd "$(dirname "$0")" || exit
if command -v python3 >/dev/null; then
    python3 run.py start && exit
else
    echo "Table Companion needs Python. Install Python 3.14 from python.org, and start again."
fi
echo "Press Enter to close."
read -r _
exit 1
