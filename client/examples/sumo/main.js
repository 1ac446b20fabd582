import { connect } from 'detent-client';

const client = await connect(new URLSearchParams(location.search).get('server') ?? '127.0.0.1:7420');
const world = await client.join('sumo', { takeSeat: true, resumeToken: sessionStorage.getItem('place') ?? '' });
sessionStorage.setItem('place', world.resumeToken);
await (await import('detent-client/predict')).predict(client); // Your own moves show at once.

const held = new Set();
onkeydown = onkeyup = (event) => {
    if (event.type === 'keydown') held.add(event.code);
    else held.delete(event.code);
    const x = held.has('ArrowRight') - held.has('ArrowLeft');
    const y = held.has('ArrowUp') - held.has('ArrowDown');
    client.input({
        targetVelocity: { velocity: { x: 6 * x, y: 6 * y } },
        targetAngle: x || y ? { angle: Math.atan2(y, x) } : undefined,
        buttons: held.has('Space') ? 1 : 0,
    });
};

const pen = document.querySelector('canvas').getContext('2d');
pen.setTransform(30, 0, 0, -30, 240, 240); // 30 pixels to a metre, with y up

requestAnimationFrame(function draw(time) {
    world.interpolate(time);
    pen.clearRect(-8, -8, 16, 16);
    for (const { name, pose, definition } of world.shown) {
        pen.fillStyle = name || 'black';
        pen.beginPath();
        pen.moveTo(pose.x, pose.y);
        pen.arc(pose.x, pose.y, definition.shapes[0].circle.radius, pose.angle + 0.3, pose.angle - 0.3);
        pen.fill();
    }
    const { red, blue } = world.shownProperties;
    document.querySelector('#score').textContent = `You are ${world.seat.name}. Red ${red}, blue ${blue}`;
    requestAnimationFrame(draw);
});
