import { cNumber } from '../../engine/backends/c-scalar.ts';
import { tickFraction } from '../../engine/time.ts';
import { BANNER } from '../c/header.ts';
import type { Model } from '../model.ts';
import { cString } from '../names.ts';
import { absentFunctions, FMI_DECLARATIONS } from './declarations.ts';
import { scalarsOf } from './variables.ts';

const INSTANCE = `typedef enum { INSTANTIATED, INITIALIZING, STEPPING, ENDED } Phase;

/* All that a saved state holds. Tick k falls at start + k ticks, and runs in the step that passes that time. */
typedef struct {
  char guid[sizeof GUID];
  Phase phase;
  double start, stop, time, ticks_run;
  /* Whether a tick falls at this very time, and the outputs do not show it yet. */
  int is_stale;
  Model model;
} State;

typedef struct {
  State state;
  fmi2CallbackFunctions callbacks;
  int is_logging;
  char name[];
} Instance;

#define REPORT(self, status, ...) \\
  ((self)->callbacks.logger \\
       ? (self)->callbacks.logger((self)->callbacks.environment, (self)->name, status, "logAll", __VA_ARGS__) \\
       : (void)0)

static fmi2Status refuse(Instance *self, const char *why) {
  REPORT(self, fmi2Error, "%s", why);
  return fmi2Error;
}

static fmi2Status move(Instance *self, Phase from, Phase to) {
  if (self->state.phase != from) return refuse(self, "The calls came in an order that FMI 2.0 does not allow.");
  self->state.phase = to;
  return fmi2OK;
}

API const char *FMI(GetTypesPlatform)(void) { return "default"; }
API const char *FMI(GetVersion)(void) { return "2.0"; }

API fmi2Status FMI(Reset)(Instance *self) {
  memset(&self->state, 0, sizeof self->state);
  memcpy(self->state.guid, GUID, sizeof GUID);
  self->state.stop = INFINITY;
  self->state.is_stale = 1;
  MODEL(init)(&self->state.model);
  return fmi2OK;
}

API Instance *FMI(Instantiate)(const char *name, fmi2Type type, const char *guid, const char *resources,
                               const fmi2CallbackFunctions *callbacks, int is_visible, int is_logging) {
  Instance *const self = name && guid && callbacks ? calloc(1, sizeof *self + strlen(name) + 1) : NULL;
  (void)resources, (void)is_visible;
  if (!self) return NULL;
  memcpy(self->name, name, strlen(name));
  self->callbacks = *callbacks;
  self->is_logging = is_logging;
  FMI(Reset)(self);
  if (type == fmi2CoSimulation && strcmp(guid, GUID) == 0) return self;
  refuse(self, type == fmi2CoSimulation ? "The GUID is that of another FMU." : "This FMU is for co-simulation only.");
  free(self);
  return NULL;
}

API void FMI(FreeInstance)(Instance *self) { free(self); }

API fmi2Status FMI(SetDebugLogging)(Instance *self, int is_logging, size_t count, const char *const *categories) {
  (void)count, (void)categories;
  self->is_logging = is_logging;
  return fmi2OK;
}

API fmi2Status FMI(SetupExperiment)(Instance *self, int has_tolerance, double tolerance, double start, int has_stop, double stop) {
  (void)has_tolerance, (void)tolerance;
  if (move(self, INSTANTIATED, INSTANTIATED) != fmi2OK) return fmi2Error;
  self->state.time = self->state.start = start;
  self->state.stop = has_stop ? stop : INFINITY;
  return fmi2OK;
}

API fmi2Status FMI(EnterInitializationMode)(Instance *self) { return move(self, INSTANTIATED, INITIALIZING); }
API fmi2Status FMI(ExitInitializationMode)(Instance *self) { return move(self, INITIALIZING, STEPPING); }

API fmi2Status FMI(Terminate)(Instance *self) {
  self->state.phase = ENDED;
  return fmi2OK;
}`;

const STEPPING = `static double ticks_in(double seconds) { return seconds * TICK_DENOMINATOR / TICK_NUMERATOR; }

/* How far, in ticks, a time may lie from another and still be the same. An importer's running sum drifts. */
static double slack(const State *state) {
  return fmin(0.01, 1e-6 + 1e-9 * state->ticks_run + ticks_in(fabs(state->time)) * 1e-15);
}

static int is_on_tick(const State *state) {
  return state->ticks_run - ticks_in(state->time - state->start) <= slack(state);
}

static fmi2Status end_run(Instance *self, int status) {
  State *const state = &self->state;
  const double tick = state->ticks_run - 1;
  const int has_failed = status < 0 || endings[status].has_failed;
  state->phase = ENDED;
  state->is_stale = 0;
  state->time = state->start + tick * TICK_NUMERATOR / TICK_DENOMINATOR;
  if (has_failed || self->is_logging)
    REPORT(self, has_failed ? fmi2Error : fmi2Discard, "The run %s on tick %.0f: %s.", has_failed ? "failed" : "stopped", tick,
           endings[status < 0 ? 0 : status].reason);
  return has_failed ? fmi2Error : fmi2Discard;
}

API fmi2Status FMI(DoStep)(Instance *self, double from, double size, int keeps_no_earlier_state) {
  State *const state = &self->state;
  double due;
  (void)keeps_no_earlier_state;
  if (state->phase == ENDED) return refuse(self, "The run has ended. Reset the FMU, or restore a state.");
  if (move(self, STEPPING, STEPPING) != fmi2OK) return fmi2Error;
  if (!(size >= 0 && size < INFINITY)) return refuse(self, "A step must go forwards, by a finite time.");
  if (!(ticks_in(fabs(from - state->time)) <= slack(state))) return refuse(self, "A step must start where the last one ended.");
  if (ticks_in(from + size - state->stop) > slack(state)) return refuse(self, "The step goes past the stop time.");
  state->time = from + size;
  due = ticks_in(state->time - state->start);
  while (state->ticks_run < due - slack(state)) {
    const int status = MODEL(step)(&state->model);
    state->ticks_run++;
    if (status != 0) return end_run(self, status);
  }
  state->is_stale = is_on_tick(state);
  return fmi2OK;
}

API fmi2Status FMI(GetRealStatus)(Instance *self, fmi2StatusKind kind, double *value) {
  if (kind != fmi2LastSuccessfulTime) return fmi2Discard;
  *value = self->state.time;
  return fmi2OK;
}

API fmi2Status FMI(GetBooleanStatus)(Instance *self, fmi2StatusKind kind, int *value) {
  if (kind != fmi2Terminated) return fmi2Discard;
  *value = self->state.model.status != 0;
  return fmi2OK;
}`;

const VALUES = `static double *place_of(Instance *self, unsigned reference) {
  return (double *)(void *)((char *)&self->state.model + places[reference]);
}

API fmi2Status FMI(GetReal)(Instance *self, const unsigned *references, size_t count, double *values) {
  fmi2Status status = fmi2OK;
  for (size_t i = 0; i < count; i++) {
    const long reference = (long)references[i];
    if (reference < 0 || reference >= REAL_COUNT) return refuse(self, "No real variable has this value reference.");
    if (reference >= FIRST_OUTPUT && self->state.is_stale) {
      self->state.is_stale = 0;
      /* Not yet an error: the inputs may change before this tick runs. */
      if (MODEL(peek)(&self->state.model) < 0) {
        REPORT(self, fmi2Warning, "With these inputs, tick %.0f will fail: %s.", self->state.ticks_run, endings[0].reason);
        status = fmi2Warning;
      }
    }
    values[i] = *place_of(self, references[i]);
  }
  return status;
}

API fmi2Status FMI(SetReal)(Instance *self, const unsigned *references, size_t count, const double *values) {
  for (size_t i = 0; i < count; i++) {
    const long reference = (long)references[i];
    if (reference < 0 || reference >= FIRST_OUTPUT) return refuse(self, "No input or parameter has this value reference.");
    *place_of(self, references[i]) = values[i];
  }
  self->state.is_stale = self->state.phase != ENDED && is_on_tick(&self->state);
  return fmi2OK;
}

API fmi2Status FMI(GetInteger)(Instance *self, const unsigned *references, size_t count, int *values) {
  for (size_t i = 0; i < count; i++) {
    if (references[i] != 0) return refuse(self, "The seed is the only integer.");
    values[i] = (int32_t)self->state.model.seed;
  }
  return fmi2OK;
}

API fmi2Status FMI(SetInteger)(Instance *self, const unsigned *references, size_t count, const int *values) {
  for (size_t i = 0; i < count; i++) {
    if (references[i] != 0) return refuse(self, "The seed is the only integer.");
    if (self->state.phase > INITIALIZING) return refuse(self, "The seed is fixed once the run has begun.");
    self->state.model.seed = (uint32_t)values[i];
    self->state.is_stale = 1;
  }
  return fmi2OK;
}`;

const SAVED_STATES = `static fmi2Status copy_state(Instance *self, const void *from, void **to) {
  if (!*to && !(*to = malloc(sizeof(State)))) return refuse(self, "There is no memory for the state.");
  memcpy(*to, from, sizeof(State));
  return fmi2OK;
}

API fmi2Status FMI(GetFMUstate)(Instance *self, void **saved) { return copy_state(self, &self->state, saved); }

API fmi2Status FMI(SetFMUstate)(Instance *self, void *saved) {
  if (!saved) return refuse(self, "No state was given.");
  memcpy(&self->state, saved, sizeof(State));
  return fmi2OK;
}

API fmi2Status FMI(FreeFMUstate)(Instance *self, void **saved) {
  (void)self;
  if (!saved) return fmi2OK;
  free(*saved);
  *saved = NULL;
  return fmi2OK;
}

API fmi2Status FMI(SerializedFMUstateSize)(Instance *self, void *saved, size_t *size) {
  (void)self, (void)saved;
  *size = sizeof(State);
  return fmi2OK;
}

API fmi2Status FMI(SerializeFMUstate)(Instance *self, void *saved, char *bytes, size_t size) {
  if (!saved || size < sizeof(State)) return refuse(self, "There is no state, or too little room for it.");
  memcpy(bytes, saved, sizeof(State));
  return fmi2OK;
}

API fmi2Status FMI(DeSerializeFMUstate)(Instance *self, const char *bytes, size_t size, void **saved) {
  if (size != sizeof(State) || memcmp(bytes, GUID, sizeof GUID) != 0) return refuse(self, "This state is that of another FMU.");
  /* Importers may pass a pointer that they have not cleared. */
  *saved = NULL;
  return copy_state(self, bytes, saved);
}`;

const FAULT = "a NaN, an infinity or a value outside a block's domain; tickwire run names the block";

/** C source for the FMI 2.0 co-simulation functions, around the exported C of a model. */
export function wrapperOf(model: Model, guid: string): string {
  const { name, program } = model;
  const { scalars } = scalarsOf(model);
  const { numerator, denominator } = tickFraction(program.tickNs);
  const endings = [{ reason: FAULT, failed: true }, ...program.stops];
  return `${BANNER}
#include "${name}.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

${FMI_DECLARATIONS}

typedef ${name}_model Model;
#define MODEL(verb) ${name}_##verb
#define GUID "${guid}"
#define TICK_NUMERATOR ${cNumber(numerator)}
#define TICK_DENOMINATOR ${cNumber(denominator)}

/* By value reference: inputs, parameters, outputs. */
#define FIRST_OUTPUT ${scalars.filter(({ group }) => group !== 'outputs').length}
#define REAL_COUNT ${scalars.length}
static const size_t places[] = {
${scalars.map(({ member }) => `  offsetof(Model, ${member}),`).join('\n') || '  0'}
};

/* A fault, and then each stop by its status. */
static const struct { const char *reason; int has_failed; } endings[] = {
${endings.map(({ reason, failed }) => `  {${cString(reason)}, ${Number(failed)}},`).join('\n')}
};

${[INSTANCE, STEPPING, VALUES, SAVED_STATES, absentFunctions()].join('\n\n')}
`;
}
