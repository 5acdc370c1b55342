// The Arduino Mega 2560 side of `tickwire rig --device mega`. docs/rigs.md has the wiring and the protocol.
#include <Arduino.h>
#include <util/atomic.h>
#include <util/crc16.h>

struct Wheel {
  uint8_t duty, forward, backward, encoderA, encoderB;
};
// Pins 9 and 10 share timer 2, so both motors have one PWM period.
const Wheel LEFT = {10, 24, 25, 2, 22};
const Wheel RIGHT = {9, 26, 27, 3, 23};
const uint8_t CURRENT_PIN = A0;
const uint8_t BATTERY_PIN = A1;

// Six PWM periods of 2,040 us. A mean over whole periods does not alias the motors' pulses.
const uint32_t SAMPLE_MICROS = 12240;
const uint32_t ZEROING_MICROS = 32 * SAMPLE_MICROS;
const uint32_t COMMAND_TIMEOUT_MILLIS = 250;

volatile uint16_t leftCount, rightCount;
uint16_t zero, sequence;
uint8_t lastCommand;
uint32_t sampleEnd, lastCommandMillis;

void countLeft() { leftCount += digitalRead(LEFT.encoderA) != digitalRead(LEFT.encoderB) ? 1 : -1; }
void countRight() { rightCount += digitalRead(RIGHT.encoderA) != digitalRead(RIGHT.encoderB) ? 1 : -1; }

void drive(const Wheel &wheel, long duty) {
  digitalWrite(wheel.forward, duty > 0);
  digitalWrite(wheel.backward, duty < 0);
  analogWrite(wheel.duty, min(labs(duty), 255));
}

uint16_t checksum(const char *from, const char *to) {
  uint16_t crc = 0;
  while (from < to) crc = _crc_xmodem_update(crc, *from++);
  return crc;
}

// M1,number,left,right*CRC. A repeated number does not keep the motors alive; 0 is for stopping, and always counts.
void obey(char *line) {
  char *star = strchr(line, '*');
  if (!star || strlen(star) != 5 || strtoul(star + 1, NULL, 16) != checksum(line, star)) return;
  int number, left, right;
  if (sscanf(line, "M1,%d,%d,%d*", &number, &left, &right) != 3 || (number != 0 && number == lastCommand)) return;
  lastCommand = number;
  lastCommandMillis = millis();
  drive(LEFT, left);
  drive(RIGHT, right);
}

void listen() {
  static char line[32];
  static uint8_t length;
  // One byte a call, so that a flood cannot keep the timeout from being checked.
  const int next = Serial.read();
  if (next == '$') {
    length = 0;
  } else if (next == '\n' || next == '\r') {
    line[length] = 0;
    length = 0;
    obey(line);
  } else if (next >= 0 && length < sizeof line - 1) {
    line[length++] = next;
  }
}

// The mean of the current sensor until `end`, in sixteenths of a count. Commands are obeyed meanwhile, if `listening`.
uint16_t meanCurrent(uint32_t end, bool listening) {
  uint32_t sum = 0;
  uint16_t readings = 0;
  do {
    sum += analogRead(CURRENT_PIN);
    readings++;
    for (uint8_t turn = 0; listening && turn < 4; turn++) listen();
  } while ((int32_t)(micros() - end) < 0);
  return (sum * 16 + readings / 2) / readings;
}

void prepare(const Wheel &wheel, void (*count)()) {
  pinMode(wheel.forward, OUTPUT);
  pinMode(wheel.backward, OUTPUT);
  drive(wheel, 0);
  pinMode(wheel.encoderA, INPUT_PULLUP);
  pinMode(wheel.encoderB, INPUT_PULLUP);
  attachInterrupt(digitalPinToInterrupt(wheel.encoderA), count, CHANGE);
}

void setup() {
  prepare(LEFT, countLeft);
  prepare(RIGHT, countRight);
  zero = meanCurrent(micros() + ZEROING_MICROS, false);
  Serial.begin(115200);
  sampleEnd = micros();
}

void loop() {
  sampleEnd += SAMPLE_MICROS;
  const uint16_t current = meanCurrent(sampleEnd, true);
  if (millis() - lastCommandMillis > COMMAND_TIMEOUT_MILLIS) {
    drive(LEFT, 0);
    drive(RIGHT, 0);
  }
  uint16_t left, right;
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    left = leftCount;
    right = rightCount;
  }
  // At most 59 bytes, so it fits the transmit buffer and printing never waits.
  char line[64];
  const int length = sprintf(line, "$S1,%u,%lu,%u,%u,%u,%u,%u,%u", sequence++, sampleEnd, zero, current,
                             analogRead(BATTERY_PIN) * 16, left, right, lastCommand);
  sprintf(line + length, "*%04X\n", checksum(line + 1, line + length));
  Serial.print(line);
}
