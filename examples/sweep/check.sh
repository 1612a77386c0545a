#!/bin/sh
# Fails unless inventory.txt has a line for every instance.
listed=$(grep -c . inventory.txt)
existing=$(fauxzone state show '**/instances/*' | grep -c /instances/)
[ "$listed" -eq "$existing" ] || { echo "error: the inventory has $listed of $existing instances"; exit 1; }
