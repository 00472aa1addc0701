import type { Services } from '../services';

export const registerConvert: (services: Services) => void = () => {};
