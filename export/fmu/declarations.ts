/** The types of FMI 2.0's "default" platform, so that the sources build without the standard's headers. */
export const FMI_DECLARATIONS = `typedef enum { fmi2OK, fmi2Warning, fmi2Discard, fmi2Error, fmi2Fatal, fmi2Pending } fmi2Status;
typedef enum { fmi2ModelExchange, fmi2CoSimulation } fmi2Type;
typedef enum { fmi2DoStepStatus, fmi2PendingStatus, fmi2LastSuccessfulTime, fmi2Terminated } fmi2StatusKind;
typedef struct {
  /* The message is a format, as for printf. */
  void (*logger)(void *environment, const char *instance, fmi2Status status, const char *category, const char *message, ...);
  void *(*allocate)(size_t count, size_t size);
  void (*release)(void *memory);
  void (*step_finished)(void *environment, fmi2Status status);
  void *environment;
} fmi2CallbackFunctions;

/* An importer that links several FMUs from their sources gives each a prefix. */
#ifdef FMI2_FUNCTION_PREFIX
#define JOINED(a, b) a##b
#define PREFIXED(a, b) JOINED(a, b)
#define FMI(name) PREFIXED(FMI2_FUNCTION_PREFIX, fmi2##name)
#else
#define FMI(name) fmi2##name
#endif

#if defined _WIN32
#define API __declspec(dllexport)
#elif defined __GNUC__
#define API __attribute__((visibility("default")))
#else
#define API
#endif`;

/** The standard demands every function, even of abilities and types that an FMU does not have. */
const ABSENT = {
  GetBoolean: ['const unsigned *references', 'size_t count', 'int *values'],
  SetBoolean: ['const unsigned *references', 'size_t count', 'const int *values'],
  GetString: ['const unsigned *references', 'size_t count', 'const char **values'],
  SetString: ['const unsigned *references', 'size_t count', 'const char *const *values'],
  SetRealInputDerivatives: ['const unsigned *references', 'size_t count', 'const int *orders', 'const double *values'],
  GetRealOutputDerivatives: ['const unsigned *references', 'size_t count', 'const int *orders', 'double *values'],
  GetDirectionalDerivative: [
    'const unsigned *unknowns',
    'size_t count',
    'const unsigned *knowns',
    'size_t known_count',
    'const double *seeds',
    'double *values',
  ],
  CancelStep: [],
  GetStatus: ['fmi2StatusKind kind', 'fmi2Status *value'],
  GetIntegerStatus: ['fmi2StatusKind kind', 'int *value'],
  GetStringStatus: ['fmi2StatusKind kind', 'const char **value'],
};

/** Those functions. Each refuses, unless it is asked for nothing. */
export const absentFunctions = (): string =>
  Object.entries(ABSENT)
    .map(([name, parameters]) => {
      const names = ['self', ...parameters.map((parameter) => parameter.replace(/.*\W/, ''))];
      const refusal = `refuse(self, "This FMU has no use for fmi2${name}.")`;
      const result = names.includes('kind')
        ? 'fmi2Discard'
        : names.includes('count')
          ? `count ? ${refusal} : fmi2OK`
          : refusal;
      return `API fmi2Status FMI(${name})(${['Instance *self', ...parameters].join(', ')}) {
  ${names.map((each) => `(void)${each}`).join(', ')};
  return ${result};
}`;
    })
    .join('\n\n');
