// ci/lint joins the page's scripts as the build does, since they share their names.
import {createRequire} from 'node:module';
import {realpathSync} from 'node:fs';

const {builtinRules} = createRequire(realpathSync(process.argv[1]))('../lib/unsupported-api.js');
const recommended = [...builtinRules].filter(([, rule]) => rule.meta.docs.recommended).map(([name]) => name);
const globals = ['Chart', 'ResizeObserver', 'URLSearchParams', 'addEventListener', 'document', 'getComputedStyle',
  'history', 'location', 'matchMedia', 'scrollTo', 'scrollY'];

export default [{
  languageOptions: {ecmaVersion: 2022, sourceType: 'script', globals: Object.fromEntries(globals.map(name => [name, 'readonly']))},
  rules: {
    ...Object.fromEntries([...recommended, 'eqeqeq', 'no-var', 'prefer-const'].map(name => [name, 'error'])),
    // The page's data and its last line call these two.
    'no-unused-vars': ['error', {varsIgnorePattern: '^(received|start)$'}],
  },
}];
