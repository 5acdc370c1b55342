/* scenarios/create2-search.ts written by hand as one scalar tick loop, with the same odometry, steering and pose. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIZE = 6 };
static const double DT = 0.026, CELL = 0.4, BASE = 0.235, SPEED = 0.1, TURN_SHARE = 0.934193, AMPS = 0.4035096;
static const int DX[] = {1, 0, -1, 0}, DY[] = {0, 1, 0, -1};
static double clamp(double x, double limit) { return x > limit ? limit : x < -limit ? -limit : x; }
double sink;

static long mission(uint64_t random, long *total_steps) {
  double left = 0, right = 0, x = 0, y = 0, pose = 0, used = 0;
  double last_distance = 0, last_heading = 0, axis = 0, remaining = 0, aside = 0;
  int turning = 0, column = 0, row = 0, facing = 0;
  const double settling = CELL / 8;
  for (long tick = 1, steps = 0;; tick++) {
    double distance = (left + right) * 0.5, heading = (left - right) * (1 / BASE);
    double moved = distance - last_distance, swung = heading - last_heading, error = heading - axis;
    double angle = error - swung * 0.5, square = angle * angle;
    last_distance = distance, last_heading = heading;
    int askew = square > 0.04 && fabs(moved) > 1e-9;
    remaining -= moved * (askew ? cos(angle) : 1 + square * (square * (1.0 / 24) - 0.5));
    aside += moved * (askew ? sin(angle) : angle * (1 - square * (1.0 / 6)));
    if (turning * (error + swung * 0.5) >= 0) turning = 0;
    int arrived = remaining <= moved * 1.5;
    if ((arrived && fabs(x - 5 * CELL) < CELL / 2 && fabs(y - 5 * CELL) < CELL / 2) || used >= 2699) {
      *total_steps += steps;
      sink += x + y + used;
      return tick;
    }
    double pace = steps ? SPEED : 0, forward = turning ? 0 : pace;
    double spin = pace * (turning ? turning * TURN_SHARE : -clamp((error + aside * (0.25 / settling)) * (BASE / 2 / settling), 0.2));
    if (arrived) {
      int open[4], count = 0;
      for (int d = 0; d < 4; d++)
        if ((unsigned)(column + DX[d]) < SIZE && (unsigned)(row + DY[d]) < SIZE) open[count++] = d;
      random = random * 6364136223846793005u + 1442695040888963407u;
      int direction = open[(random >> 32) * count >> 32], quarters = (direction - facing + 5) % 4 - 1;
      double cosine = 1 - abs(quarters), sine = quarters * (2 - abs(quarters)), before = remaining;
      remaining = CELL + before * cosine - aside * sine;
      aside = aside * cosine + before * sine;
      axis += quarters * M_PI_2;
      turning = quarters > 1 ? 1 : quarters;
      column += DX[direction], row += DY[direction], facing = direction, steps++;
    }
    double rolled_left = clamp(forward + spin, 0.5) * DT, rolled_right = clamp(forward - spin, 0.5) * DT;
    double half_swing = (rolled_left - rolled_right) * (0.5 / BASE), travel = (rolled_left + rolled_right) * 0.5;
    left += rolled_left, right += rolled_right;
    x += travel * cos(pose + half_swing);
    y += travel * sin(pose + half_swing);
    pose += 2 * half_swing;
    used += AMPS * (DT / 3.6);
  }
}

int main(int count, char **args) {
  long runs = atol(args[count - 1]), ticks = 0, steps = 0;
  double best = 1e9;
  for (int attempt = 0; attempt < 3; attempt++) {
    clock_t start = clock();
    ticks = steps = 0;
    for (long run = 0; run < runs; run++) ticks += mission(run * 0x9e3779b97f4a7c15u, &steps);
    best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
  }
  printf("{\"rate\": %f, \"steps\": %f, \"ticks\": %f}", ticks / best, (double)steps / runs, (double)ticks / runs);
}
