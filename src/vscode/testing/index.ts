import type { Services } from '../services';

export const registerTesting: (services: Services) => void = () => {};
