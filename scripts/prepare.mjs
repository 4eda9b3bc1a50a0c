// The root's `prepare`, which is the only script that npm runs to build a package from a git URL. pnpm runs it after
// every install in this checkout, where nothing needs that build; from a git URL it runs `prepack` as well.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  const { build } = await import('tsup')
  await build({ silent: true })
}
