/* When the game starts to warn of hunger, to the eye and to the ear alike. */
#pragma once

/* Shares of a full bar. Even the longest snake has five seconds left at the first. */
#define HUNGER_LOW 0.34F
#define HUNGER_CRITICAL 0.17F
