#!/bin/sh
exec sh "$(dirname "$0")/Start on Linux.sh"
