#!/bin/sh
exec "$ENGINE"
