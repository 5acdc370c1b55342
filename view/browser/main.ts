import { drawChart } from './chart.ts';
import { all, dataOf, one } from './dom.ts';
import { showRun } from './report.ts';
import { showScope } from './scope.ts';

for (const figure of all('.chart')) drawChart(figure);
for (const part of all('#timeline')) showRun(dataOf(part));
for (const part of all('#scope')) showScope(dataOf(part));
for (const drawing of all('.diagram')) drawing.style.setProperty('--natural', `${drawing.getAttribute('width')}px`);
for (const button of all('[data-toggle]')) {
  button.onclick = () => {
    button.ariaPressed = `${one('.drawing').classList.toggle(button.dataset.toggle as string)}`;
  };
}
