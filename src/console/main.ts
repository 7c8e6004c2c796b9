import { byId, shown } from './page.js';
import { showRequests } from './requests-view.js';
import { showRoute } from './route-view.js';
import { showSkills } from './skills-view.js';

const VIEWS = Object.entries({ route: showRoute, skills: showSkills, requests: showRequests });

const show = shown(() => {
  const [current, fill] = VIEWS.find(([name]) => location.hash === `#${name}`) ?? VIEWS[0];
  for (const [name] of VIEWS) byId(name).hidden = name !== current;
  for (const link of document.querySelectorAll('nav a'))
    link.ariaCurrent = link.getAttribute('href') === `#${current}` ? 'page' : null;
  window.scrollTo(0, 0);
  return fill();
});
window.addEventListener('hashchange', show);
show();
