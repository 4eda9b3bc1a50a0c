import { Presentation, system, type World } from '@shoaljs/ecs-core'
import { Cube, setScene } from '../simulation/index.ts'
import { TYPING_PAUSE } from '../tuning.ts'

/** Shows how many cubes there are. */
export const showCount = system({
  name: 'showCount',
  group: Presentation,
  setup: (world) => ({ cubes: world.query(Cube), figure: document.querySelector('#cubes') as HTMLElement }),
  update(_, { cubes, figure }) {
    figure.textContent = String(cubes.count)
  },
})

/** Reloads the scene as it is typed. Gives a function that takes the file's text, shows it and loads it. */
export function connectEditor(world: World): (text: string) => void {
  const editor = document.querySelector('#scene') as HTMLTextAreaElement
  const message = document.querySelector('#message') as HTMLElement
  let timer: ReturnType<typeof setTimeout> | undefined
  let fileText = ''
  let outcome = 'No scene is loaded.'

  const reload = () => {
    clearTimeout(timer)
    try {
      setScene(world, editor.value)
      message.textContent = ''
      outcome = 'The last good scene keeps running.'
    } catch (error) {
      message.textContent = `${(error as Error).message}\n${outcome}`
    }
  }

  editor.oninput = () => {
    clearTimeout(timer)
    timer = setTimeout(reload, TYPING_PAUSE * 1000)
  }
  const revert = () => {
    editor.value = fileText
    reload()
  }
  document.querySelector('#revert')?.addEventListener('click', revert)

  return (text) => {
    fileText = text
    revert()
  }
}

/** Says why there is no picture. */
export function showFailure(error: Error): void {
  const message = document.querySelector('#message') as HTMLElement
  message.textContent = `The scene cannot be shown. ${error.message}`
}
