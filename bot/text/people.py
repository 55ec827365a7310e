"""The words of a person's name that are neither a given name nor quite the surname, in lower case."""

from bot.text.word_lists import word_set

PARTICLES = word_set("al da de del della den der di dos el la le van von")
SUFFIXES = word_set("jr jnr sr snr ii iii iv 2nd 3rd")
