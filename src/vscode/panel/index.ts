import type { Services } from '../services';

export const registerPanel: (services: Services) => void = () => {};
