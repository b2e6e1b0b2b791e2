#!/bin/sh
# A stand-in engine. Each argument sets one of these variables.
nodes=1000 # the nodes of each search
odd=       # a part of the one FEN that gets a node more
pause=     # the seconds that each search takes
random=0   # 1 makes the nodes differ from one process to the next
perft=     # the answer to every perft
best=e2e4  # the answer to every search
own=       # the nodes of its own bench, if they are not those of a search; `none` for no bench
drift=0    # 1 makes its own bench differ from one process to the next
stamp=     # a file for the time of its last search
PATH=$PATH:/usr/bin:/bin
for setting; do
  case $setting in
    bench)
      [ "$own" = none ] && continue
      printf 'Nodes searched....: %s\nNodes/second......: 500\n' $((${own:-$nodes} + drift * $$)) >&2
      exit ;;
    *) export "$setting" ;;
  esac
done
while read -r line; do
  case $line in
    uci) printf 'id name <b>Mock|1</b>\noption name Nodes type spin default 1 min 1 max 9999\nuciok\n' ;;
    isready) echo readyok ;;
    "setoption name Nodes"*) nodes=${line##* } ;;
    position*) case $line in *"${odd:-no FEN}"*) more=1 ;; *) more=0 ;; esac ;;
    "go depth"*)
      [ -z "$stamp" ] || date +%s.%N > "$stamp"
      [ -z "$pause" ] || sleep "$pause"
      printf 'info depth 1 nodes %s\nbestmove %s\n' $((nodes + more + random * $$)) "$best" ;;
    "go perft"*) if [ -n "$perft" ]; then echo "Nodes searched: $perft"; else echo "Unknown command"; fi ;;
    perft* | divide*) echo "Unknown command" ;;
    quit) exit ;;
  esac
done
