import type { Services } from '../services';

export const registerTools: (services: Services) => void = () => {};
