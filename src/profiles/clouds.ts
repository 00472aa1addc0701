// Google's and Amazon's own APIs. On Vertex AI and Bedrock, the address depends on the user's region or project, and what
// is accepted depends on the model's maker.
import { accepts, compatible } from './compatible';
import { anthropic, gemini } from './hosted';
import { PLAIN_NAME } from './limits';
import { geminiVersion, without } from './models';
import type { CloudAddress, EndpointDefinition, Environment, Profile } from './types';

export const DEFAULT_AWS_REGION = 'us-east-1';
/** Its group is the region. It also matches a private endpoint inside a VPC. */
export const AWS_HOST =
  /^(?:vpce-[\w-]+\.)?bedrock(?:-runtime)?(?:-fips)?\.([a-z\d-]+)\.(?:(?:vpce\.)?amazonaws\.com(?:\.cn)?|api\.aws)$/;
const VERTEX_HOST = /^(?:[a-z\d-]+-)?aiplatform(?:\.[a-z]+\.rep)?\.googleapis\.com$/;
/** It becomes a part of a host's name. */
export const REGION = /^[a-z\d-]+$/;
export const PROJECT = /^[a-z\d.:-]+$/;

/** Their requests have another form than a chat file, so `check` need not warn about how the file spells a key. */
const ownForm = {
  ...compatible,
  place: 'hosted',
  settingNames: undefined,
  refusedShapes: [],
  toolChoiceWords: undefined,
  carriesThoughts: true,
  asksForUsage: false,
} as const;

export const geminiNative: Profile = {
  ...ownForm,
  name: 'gemini-native',
  title: "Gemini's own API",
  protocol: 'gemini',
  // Schemas are sent as `parametersJsonSchema`, which takes the keywords that the older `parameters` refuses.
  limits: { ...gemini.limits!, refusedKeywords: undefined },
  baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
  keyVariables: gemini.keyVariables,
  keyHeader: 'x-goog-api-key',
  defaultModel: gemini.defaultModel,
  settings: {
    ...accepts('temperature', 'seed', 'response_format', 'reasoning_effort', 'thinking'),
    top_p: 'topP',
    top_k: 'topK',
    max_tokens: 'maxOutputTokens',
    stop: 'stopSequences',
    presence_penalty: 'presencePenalty',
    frequency_penalty: 'frequencyPenalty',
  },
  strictTools: false,
  otherParts: ['inlineData', 'fileData'],
  mediaIn: ['assistant', 'tool'],
  hostedTools:
    /^(?:google_?(?:search|maps)|url_?context|code_?execution|file_?search|retrieval$|enterprise_?web|computer_?use)/i,
};

export const vertex: Profile = {
  ...geminiNative,
  name: 'vertex',
  title: 'Vertex AI',
  baseUrl: 'https://aiplatform.googleapis.com/v1beta1/publishers/google',
  keyVariables: ['VERTEX_ACCESS_TOKEN', 'GOOGLE_VERTEX_API_KEY'],
  keyHeader: undefined,
  cloud: {
    hosts: VERTEX_HOST,
    defaultRegion: 'global',
    hasProjects: true,
    howToLogIn: 'Run "gcloud auth application-default login", or set GOOGLE_APPLICATION_CREDENTIALS.',
    address: vertexAddress,
  },
};

export const bedrock: Profile = {
  ...ownForm,
  name: 'bedrock',
  title: 'Bedrock',
  protocol: 'bedrock',
  limits: {
    vendor: 'Bedrock',
    toolName: PLAIN_NAME,
    needsObjectRoot: true,
    maxCacheMarks: 4,
    ranges: { temperature: [0, 1], top_p: [0, 1], max_tokens: [1, Infinity] },
  },
  baseUrl: `https://bedrock-runtime.${DEFAULT_AWS_REGION}.amazonaws.com`,
  keyVariables: ['AWS_BEARER_TOKEN_BEDROCK'],
  defaultModel: 'global.anthropic.claude-haiku-4-5-20251001-v1:0',
  ownModels: /^(?:(?:us|eu|apac|global)\.)?(?:anthropic\.claude|amazon\.nova)|^arn:aws[\w-]*:bedrock:/,
  settings: {
    ...accepts('temperature', 'top_p', 'top_k', 'max_tokens', 'response_format', 'reasoning_effort'),
    ...accepts('thinking', 'output_config'),
    stop: 'stop_sequences',
  },
  toolChoices: ['required', 'named'],
  needsSchema: true,
  otherParts: ['image', 'document', 'video', 'audio', 'guardContent'],
  callId: /^[\w.:-]{1,64}$/,
  hostedTools: /^systemTool$/,
  cloud: {
    hosts: AWS_HOST,
    defaultRegion: DEFAULT_AWS_REGION,
    howToLogIn:
      'Run "aws login" or "aws sso login", or set AWS_PROFILE or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
    address: bedrockAddress,
  },
};

/** The profile of a cloud's endpoint for one model. Any other profile is given back. */
export function forCloudModel(profile: Profile, model = ''): Profile {
  const isClaude = model.includes('claude');
  if (profile === vertex && isClaude) {
    const { name, title, baseUrl, keyVariables, defaultModel, cloud } = vertex;
    const own = { name, title, baseUrl, keyVariables, defaultModel, cloud, keyHeader: undefined, headers: undefined };
    return { ...anthropic, ...own, protocol: 'vertex-claude', signsAs: 'anthropic' };
  }
  // Images and files in a result came with Gemini 3.
  if (profile.protocol === 'gemini' && geminiVersion(model) < 3) return { ...profile, mediaIn: ['assistant'] };
  if (profile !== bedrock) return profile;
  const rich: Profile = { ...profile, mediaIn: ['tool'], cacheMarks: true };
  if (isClaude) return { ...rich, limits: anthropic.limits, documents: 'api', prefix: 'continues' };
  // An application's own profile may stand for any model, so what the user wrote for one is sent.
  if (model.startsWith('arn:') && !model.includes('nova')) return rich;
  return without(model.includes('nova') ? rich : profile, ['thinking', 'output_config']);
}

function vertexAddress(definition: Partial<EndpointDefinition>, env: Environment, model = ''): CloudAddress {
  const isClaude = model.includes('claude');
  // Anthropic's client has variables of its own.
  const project = definition.project ?? ((isClaude && env.ANTHROPIC_VERTEX_PROJECT_ID) || env.GOOGLE_CLOUD_PROJECT);
  const region =
    definition.region ?? regionAmong(isClaude ? env.CLOUD_ML_REGION : undefined, env.GOOGLE_CLOUD_LOCATION) ?? 'global';
  const host =
    region === 'global'
      ? 'aiplatform'
      : /^(?:us|eu)$/.test(region)
        ? `aiplatform.${region}.rep`
        : `${region}-aiplatform`;
  const place = project ? `/projects/${encodeURIComponent(project)}/locations/${region}` : '';
  const written = definition.baseUrl ?? `https://${host}.googleapis.com/v1beta1${place}/publishers/google`;
  const forClaude = written.replace(/\/v1(?:beta1)?(\/.*)?\/publishers\/google\b/, '/v1$1/publishers/anthropic');
  return { baseUrl: isClaude ? forClaude : written, login: {} };
}

function bedrockAddress(definition: Partial<EndpointDefinition>, env: Environment): CloudAddress {
  const region = definition.region ?? regionAmong(env.AWS_REGION, env.AWS_DEFAULT_REGION);
  const domain = region?.startsWith('cn-') ? 'amazonaws.com.cn' : 'amazonaws.com';
  return {
    baseUrl: definition.baseUrl ?? `https://bedrock-runtime.${region ?? DEFAULT_AWS_REGION}.${domain}`,
    login: { region, awsProfile: definition.awsProfile, isRegionGuessed: !region && !definition.baseUrl },
  };
}

function regionAmong(...values: (string | undefined)[]): string | undefined {
  return values.map((value) => value?.trim().toLowerCase() ?? '').find((value) => REGION.test(value));
}
