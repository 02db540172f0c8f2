#!/bin/sh
# Records the pictures in this folder from the inputs beside it. Lengths and rates keep each under 400 KB.
set -eu
cd "$(dirname "$0")"

record() { # name, folder, seconds, frames a second
    apl-sprites record "../../$2/game.py" -o "$1.gif" --script "inputs/$1.txt" --seconds "$3" --fps "$4" \
        --scale 0.6666667 --captions
}

record rabbit skill 8 20
record snake examples/snake 18 20
record jewels examples/jewels 17 20
record maze examples/maze 11 10
record tutorial examples/tutorial 6 10
record platformer examples/platformer 4.2 10
record brawler examples/brawler 11 10
record shooter examples/shooter 4.7 10
record breakout examples/breakout 9 15
record pet examples/pet 8 8
record quiz examples/quiz 19 8

apl-sprites new "${scratch:=$(mktemp -d)}" --template quiz
apl-sprites record "$scratch/game.py" -o quiz-tutorial.png --seconds 8.5 --scale 0.6666667
