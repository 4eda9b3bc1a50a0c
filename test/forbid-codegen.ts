// Makes `new Function` throw as it does on a page whose CSP lacks 'unsafe-eval'.
globalThis.Function = new Proxy(Function, {
  construct() {
    throw new EvalError('Code generation from strings is disallowed')
  },
})
