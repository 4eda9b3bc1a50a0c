import { startRenderer } from '@shoaljs/ecs-render-pixi'
import { navigation } from './presentation/camera.ts'
import { showCursor } from './presentation/cursor.ts'
import { connectFiles } from './presentation/files.ts'
import { connectSizeForm, sizeInAddress } from './presentation/size.ts'
import { connectToolbar, showFigures } from './presentation/toolbar.ts'
import { createHexmap } from './simulation/index.ts'

const world = createHexmap(sizeInAddress())
const renderer = startRenderer(world, { background: 0x0e1621, contextMenu: false, pixi: { antialias: true } })

world.use(navigation(renderer.camera)).addSystems(showFigures)
showCursor(world, renderer)
connectToolbar(world)
connectSizeForm(world)
connectFiles(world)
