import { FixedStep, type Plugin, system, World } from '@shoaljs/ecs-core'

function heatMap(cells: Float32Array): Plugin {
  const warm = system({
    name: 'heatMap.warm',
    group: FixedStep,
    update({ time }) {
      cells[time.tick % cells.length]++
    },
  })
  return {
    name: 'heatMap',
    install(world) {
      world.addSystems(warm)
      world.addState({
        name: 'heatMap',
        capture: () => ({ cells }),
        restore: (data) => (data ? cells.set(data.cells as Float32Array) : cells.fill(0)),
        check: (data) =>
          data.cells instanceof Float32Array && data.cells.length === cells.length ? undefined : 'its size differs',
      })
      return () => console.log('disposed')
    },
  }
}

const cells = new Float32Array(3)
const world = new World().use(heatMap(cells))
world.update(1 / 60)
const snapshot = world.snapshot()
world.update(3 / 60)
console.log(cells.join())
world.restore(snapshot)
console.log(cells.join())
world.dispose()

// Output:
// 1,2,1
// 0,1,0
// disposed
